using System;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Hotwit.Tests
{
    /// <summary>A test is a public static method of a class whose name ends in Tests.</summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            switch (args)
            {
                case { Length: 2 or 4 } when args[0] == "pipe" && ulong.TryParse(args[1], out ulong seed):
                    AsPipe.Run(seed, args.ElementAtOrDefault(3));
                    return 0;
                case { Length: 1 or 2 } when args[0] == "test":
                    return Test(args.ElementAtOrDefault(1) ?? "");
                default:
                    Console.Error.WriteLine("usage: Hotwit.Tests test [PART_OF_A_NAME] | pipe SEED [--root FOLDER]");
                    return 2;
            }
        }

        private static int Test(string filter)
        {
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests"))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Run: (Action)method.CreateDelegate(typeof(Action))))
                .Where(test => test.Name.Contains(filter))
                .ToList();
            int failed = 0;
            foreach ((string name, Action run) in tests)
            {
                try
                {
                    run();
                    Console.WriteLine($"ok {name}");
                }
                catch (Exception error)
                {
                    failed++;
                    Console.Error.WriteLine($"FAILED {name}: {error}");
                }
                Scene.Unload();
            }
            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return failed == 0 && tests.Count > 0 ? 0 : 1;
        }
    }
}
