namespace Skulk;

/// <summary>
/// A function of the game's that scripts can call. It may use the world, but not step, save, load, reload or
/// dispose it. An exception becomes an error in the script.
/// </summary>
/// <returns>Its result, or <see cref="Value.Nil"/>.</returns>
public delegate Value HostFunction(HostCall call);

/// <summary>One call from a script to the game.</summary>
public readonly unsafe ref struct HostCall {
    private readonly HostFunctions functions;
    private readonly skulk_host_call* call;

    internal HostCall(HostFunctions functions, skulk_host_call* call) {
        this.functions = functions;
        this.call = call;
    }

    /// <summary>The world that the script runs in.</summary>
    public World World => functions.World;

    /// <summary>Whose script calls. It is nobody while a file loads.</summary>
    public Agent Agent => new(World, call->agent);

    /// <summary>How many arguments there are.</summary>
    public int Count => functions == null ? 0 : (int)call->count;

    /// <summary>
    /// An argument, counted from 0; nil past the last. A method's first is its <see cref="Handle"/>. A table
    /// is lent until the function returns.
    /// </summary>
    public Value this[int index] =>
        (uint)index < Count
            ? ValueConverter.FromC(call->arguments[index], World, functions.ArgumentTables)
            : default;

    /// <summary>Gives the script one more result, after the one that the function returns.</summary>
    public void AlsoReturn(Value value) => functions.AddResult(value);
}
