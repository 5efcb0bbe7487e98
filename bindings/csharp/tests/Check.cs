using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;

namespace Hotwit.Tests
{
    internal static class Check
    {
        public static void That(bool isSo, string otherwise = "it is not so")
        {
            if (!isSo)
            {
                throw new Exception(otherwise);
            }
        }

        public static void Equal<T>(T found, T expected) => That(EqualityComparer<T>.Default.Equals(found, expected), $"found {found}; expected {expected}");

        public static void Are<T>(IEnumerable<T> found, string expected) => Equal(string.Join(" ", found), expected);

        public static void Has(string found, string part) => That(found.Contains(part), $"found \"{found}\"; expected \"{part}\" in it");

        public static T Throws<T>(Action action, string part = "") where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                Has(error.Message, part);
                return error;
            }
            throw new Exception($"expected {typeof(T).Name}");
        }

        public static void Fails(Action action, Status status, string part = "") => Equal(Throws<HotwitException>(action, part).Status, status);

        /// <summary>The watcher and the editor work on other threads, so the number of ticks that they take is not fixed.</summary>
        public static void Eventually(Action tick, Func<bool> isDone)
        {
            for (var waited = Stopwatch.StartNew(); !isDone(); Thread.Yield())
            {
                That(waited.Elapsed.TotalSeconds < 120, "it never happened");
                tick();
            }
        }
    }
}
