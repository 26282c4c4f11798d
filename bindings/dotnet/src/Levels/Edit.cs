namespace Skulk;

/// <summary>
/// A floor, a pit, an area, a link or a piece that has been added during play. Moving one that has been
/// removed throws.
/// </summary>
public readonly unsafe record struct Edit {
    private readonly World? world;
    private readonly skulk_edit id;

    internal Edit(World world, skulk_edit id) => (this.world, this.id) = (world, id);

    /// <summary>Its number, which is the same after a load. See <see cref="World.GetEdit"/>.</summary>
    public long Id => (long)id.serial;

    /// <summary>What has been added.</summary>
    public EditKind Kind {
        get {
            using var call = Begin();
            EditKind kind;
            call.Check(C.skulk_edit_get_kind(call.Pointer, id, &kind));
            return kind;
        }
    }

    /// <summary>Gives a floor, a pit or an area a new outline.</summary>
    public void Move(Shape shape) {
        using var call = Begin();
        call.Check(C.skulk_edit_move(call.Pointer, id, call.Shape(shape)));
    }

    /// <summary>Gives a link new ends.</summary>
    public void Move(Point from, Point to) {
        using var call = Begin();
        call.Check(C.skulk_edit_move_link(call.Pointer, id, call.Point(from), call.Point(to)));
    }

    /// <summary>Puts a piece's origin at an offset, and carries those who stand on it.</summary>
    public void Move(Point offset) {
        using var call = Begin();
        call.Check(C.skulk_edit_move_piece(call.Pointer, id, call.Point(offset)));
    }

    /// <summary>Takes it away. Gives false if it is gone already.</summary>
    public bool Remove() {
        using var call = Begin();
        return call.CheckUnless(Status.Gone, C.skulk_edit_remove(call.Pointer, id));
    }

    /// <summary>Whether both have one number in one world.</summary>
    public bool Equals(Edit other) => world == other.world && Id == other.Id;

    /// <inheritdoc/>
    public override int GetHashCode() => Id.GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"edit #{Id}";

    private Call Begin() => new(world ?? throw new InvalidOperationException("The edit has never been set."));
}
