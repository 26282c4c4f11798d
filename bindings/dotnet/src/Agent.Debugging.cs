namespace Skulk;

// Finding out why an agent does what it does. Nothing here changes a run.
public readonly unsafe partial record struct Agent {
    private const string Colours = "\"#rrggbb\", or blue, yellow, red, green, orange, purple, grey or white";

    /// <summary>A verdict for each live rule and wait, from its outermost state inward.</summary>
    public IReadOnlyList<Verdict> Explain() {
        using var call = Begin();
        skulk_verdict* verdicts;
        nuint count;
        call.Check(C.skulk_agent_explain(call.Pointer, id, &verdicts, &count));

        // By depth: the list that a verdict of that depth joins.
        var lists = new Dictionary<uint, List<Verdict>> { [0] = [] };
        for (skulk_verdict* verdict = verdicts; verdict < verdicts + count; verdict++) {
            List<Verdict> parts = lists[verdict->depth + 1] = [];
            lists[verdict->depth].Add(new Verdict(verdict, parts));
        }
        return lists[0];
    }

    /// <summary>Shows a text in the sandbox and in <see cref="World.Draw"/>.</summary>
    /// <param name="text">What to show.</param>
    /// <param name="colour">"#rrggbb", or blue, yellow, red, green, orange, purple, grey or white.</param>
    /// <param name="seconds">How long it stays; by default until the next step.</param>
    /// <param name="at">Where it stands; by default at the agent.</param>
    public void Draw(string text, string? colour = null, double seconds = 0, Point? at = null) {
        using var call = Begin();
        Vec point = call.Point(at ?? default);
        var place = new skulk_shape { points = &point, count = at == null ? 0u : 1u };
        Draw(call, place, call.Name(text, nameof(text)), colour, seconds);
    }

    /// <summary>The same for a cross at a point.</summary>
    public void Draw(Point point, string? colour = null, double seconds = 0) {
        using var call = Begin();
        Vec at = call.Point(point);
        Draw(call, new skulk_shape { points = &at, count = 1 }, null, colour, seconds);
    }

    /// <summary>The same for an outline, or for a line of two points.</summary>
    public void Draw(Shape shape, string? colour = null, double seconds = 0) {
        using var call = Begin();
        Draw(call, call.Shape(shape), null, colour, seconds);
    }

    private void Draw(Call call, skulk_shape shape, byte* text, string? colour, double seconds) {
        skulk_sketch sketch;
        C.skulk_sketch_init(&sketch);
        sketch.points = shape.points;
        sketch.text = text;
        (sketch.point_count, sketch.seconds) = (shape.count, seconds);

        if (colour != null) sketch.colour = C.skulk_colour(call.Name(colour, nameof(colour)));
        if (sketch.colour == 0)
            throw new ArgumentException($"The colour is \"{colour}\"; expected {Colours}.", nameof(colour));
        IsTaken(call, C.skulk_agent_draw(call.Pointer, id, &sketch));
    }
}

/// <summary>What a rule, a wait or a part of a condition comes to now.</summary>
public sealed class Verdict {
    internal unsafe Verdict(skulk_verdict* verdict, IReadOnlyList<Verdict> parts) {
        (Text, Why) = (C.StringOf(verdict->text), C.StringOf(verdict->why));
        (Where, State) = (C.StringOf(verdict->where), C.StringOf(verdict->state));
        Go = verdict->go == null ? null : C.StringOf(verdict->go);
        (Holds, Known, Parts) = (verdict->holds != 0, verdict->is_known != 0, parts);
    }

    /// <summary>As a script would write it, such as <c>within("reach")</c>.</summary>
    public string Text { get; }

    /// <summary>Whether it holds.</summary>
    public bool Holds { get; }

    /// <summary>False if that is up to code which has not been asked.</summary>
    public bool Known { get; }

    /// <summary>Such as "no target", "1.30 > 1.2" or "a wall is between".</summary>
    public string Why { get; }

    /// <summary>"file:line", or "".</summary>
    public string Where { get; }

    /// <summary>The state that it belongs to.</summary>
    public string State { get; }

    /// <summary>Where a rule leads.</summary>
    public string? Go { get; }

    /// <summary>Those of a condition, or the branches of a race.</summary>
    public IReadOnlyList<Verdict> Parts { get; }

    /// <inheritdoc/>
    public override string ToString() => $"{State}: {Text} {(Holds ? "holds" : "does not hold")}: {Why}";
}
