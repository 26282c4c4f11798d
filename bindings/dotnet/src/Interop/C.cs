using System.Runtime.InteropServices;
using System.Text;

namespace Skulk;

// Skulk's C API. Declarations.g.cs has the calls.
internal static unsafe partial class C {
#if SKULK_STATIC
    private const string Library = "__Internal";
#else
    private const string Library = "skulk";
#endif

    public static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

    public static ReadOnlySpan<byte> BytesOf(byte* text) {
        int length = 0;
        while (text[length] != 0) length++;
        return new ReadOnlySpan<byte>(text, length);
    }

    public static string StringOf(byte* text) => Encoding.UTF8.GetString(BytesOf(text));
}

// IL2CPP and Mono make a native entry point ahead of time for each static method that has an attribute of
// this name, whoever has defined it.
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type signature) : Attribute {
    public Type Signature { get; } = signature;
}

// The `user` pointer by which a static callback finds an object. It is weak: a host function may well refer
// to its world, and a strong one would then keep that from the collector for ever.
internal readonly unsafe struct UserPointer(object target) : IDisposable {
    private readonly IntPtr handle = GCHandle.ToIntPtr(GCHandle.Alloc(target, GCHandleType.Weak));

    public void* Address => (void*)handle;

    public static T TargetOf<T>(void* user) =>
        (T)(GCHandle.FromIntPtr((IntPtr)user).Target ?? throw World.Closed());

    public void Dispose() => GCHandle.FromIntPtr(handle).Free();
}
