// Stand-ins for the few names of Unity and Godot that docs/dotnet.md uses. They let the compiler check the
// examples' use of Skulk, and show nothing about the engines.
#nullable disable

namespace UnityEngine {
    public record struct Vector3(float x, float y, float z);
    public class Transform { public Vector3 position; }
    public class TextAsset { public string text; }
    public class MonoBehaviour;
    public static class Time { public const float fixedDeltaTime = 0.02f; }
    public static class Debug { public static void Log(object message) => Console.WriteLine(message); }
}

namespace Godot {
    public record struct Vector2(float X, float Y);
    public sealed class ExportAttribute : Attribute;
    public static class GD { public static void Print(string message) => Console.WriteLine(message); }

    public static class FileAccess {
        public static bool FileExists(string path) => File.Exists(path);
        public static byte[] GetFileAsBytes(string path) => File.ReadAllBytes(path);
    }

    public class Node2D {
        public Vector2 Position { get; set; }
        public virtual void _Ready() { }
        public virtual void _PhysicsProcess(double delta) { }
        public virtual void _ExitTree() { }
    }
}
