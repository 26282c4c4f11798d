using System.Runtime.InteropServices;

namespace Skulk;

// Carries calls from a world's scripts to the game's delegates, and their results back. All come in through
// one static method, since IL2CPP can make no native entry point for an instance's method or a lambda.
internal sealed unsafe class HostFunctions(World world) : IDisposable {
    private static readonly skulk_scripts_add_function_function Callback = Run;

    // For an error at a time when not even its text can be copied.
    private static readonly byte* LastResort = (byte*)Marshal.StringToHGlobalAnsi("the host cannot answer");

    private readonly List<(Function Function, UserPointer User)> functions = [];
    private readonly List<Value> furtherResults = [];

    // Holds what the last call has returned, until the library has copied that.
    private readonly Arena results = new();

    public World World => world;
    public TablePool ArgumentTables { get; } = new();
    public Exception? LastException { get; private set; }

    // Adds a method of `type` or, if that is null, a function of `skulk.host`.
    public Status Add(skulk_scripts* scripts, byte* type, byte* name, HostFunction body) {
        var function = new Function(this, body);
        var user = new UserPointer(function);
        functions.Add((function, user));

        IntPtr callback = Marshal.GetFunctionPointerForDelegate(Callback);
        if (type == null) return C.skulk_scripts_add_function(scripts, name, callback, user.Address);
        return C.skulk_scripts_add_method(scripts, type, name, callback, user.Address);
    }

    public void AddResult(Value value) => furtherResults.Add(value);

    public void Dispose() {
        foreach ((_, UserPointer user) in functions) user.Dispose();
        functions.Clear();
        results.Dispose();
    }

    [MonoPInvokeCallback(typeof(skulk_scripts_add_function_function))]
    private static void Run(skulk_host_call* call) {
        try {
            var function = UserPointer.TargetOf<Function>(call->user);
            function.Owner.Answer(call, function.Body);
        } catch (Exception) {
            call->error = LastResort;
        }
    }

    // Calls nest, so each takes away only what it has added to the lists.
    private void Answer(skulk_host_call* call, HostFunction body) {
        int lentCount = ArgumentTables.LentCount;
        int firstFurther = furtherResults.Count;
        try {
            SetResults(call, body(new HostCall(this, call)), firstFurther);
        } catch (Exception exception) {
            LastException = exception;
            results.Top = default;
            call->error = results.Bytes($"{exception.GetType().Name}: {exception.Message}", out _);
        } finally {
            furtherResults.RemoveRange(firstFurther, furtherResults.Count - firstFurther);
            ArgumentTables.TakeBack(lentCount);
        }
    }

    private void SetResults(skulk_host_call* call, Value first, int firstFurther) {
        results.Top = default;
        call->result = ValueConverter.ToC(first, world.Up, results);

        int count = furtherResults.Count - firstFurther;
        call->more = results.Take<skulk_value>(count);
        call->more_count = (nuint)count;
        for (int i = 0; i < count; i++)
            call->more[i] = ValueConverter.ToC(furtherResults[firstFurther + i], world.Up, results);
    }

    private sealed class Function(HostFunctions owner, HostFunction body) {
        public HostFunctions Owner => owner;
        public HostFunction Body => body;
    }
}
