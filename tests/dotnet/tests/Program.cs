using System.Reflection;
using Skulk.Tests;

// With a file of cases, this is the runner that tests/bindings/check.lua asks for. Without, it runs each
// public method of the classes of tests. The SDK comes with no framework for that.
if (args.Length == 1) {
    CaseRunner.Run(args[0]);
    return 0;
}

int failures = 0;
Type[] classes = [typeof(FrameTests), typeof(LifetimeTests), typeof(ValueTests), typeof(LevelTests)];
foreach (Type tests in classes) {
    foreach (MethodInfo test in tests.GetMethods(BindingFlags.Public | BindingFlags.Static)) {
        try {
            test.Invoke(null, null);
            Console.WriteLine($"ok   {test.Name}");
        } catch (TargetInvocationException failure) {
            Console.WriteLine($"FAIL {test.Name}: {failure.InnerException}");
            failures++;
        }
    }
}
return failures;
