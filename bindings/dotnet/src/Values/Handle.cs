using System.Text;

namespace Skulk;

/// <summary>
/// One of the game's own objects, for scripts to hold and call. It is saved and hashed, so its id must mean
/// the same after a load. A method must check the id, since a handle may outlive its object.
/// </summary>
public readonly record struct Handle {
    /// <summary>Names an object. A type's name has 1 to 63 bytes.</summary>
    public Handle(string type, long id) {
        if (string.IsNullOrEmpty(type) || Encoding.UTF8.GetByteCount(type) > C.SKULK_MOST_TYPE_BYTES)
            throw new ArgumentException(
                $"A handle's type must have 1 to {C.SKULK_MOST_TYPE_BYTES} bytes.", nameof(type));
        Type = type;
        Id = id;
    }

    /// <summary>Such as "Door".</summary>
    public string Type { get; }

    /// <summary>Which one.</summary>
    public long Id { get; }

    /// <inheritdoc/>
    public override string ToString() => $"{Type} #{Id}";
}
