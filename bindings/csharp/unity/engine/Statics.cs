using System;

namespace UnityEngine
{
    public static class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;

        public static float deltaTime { get; internal set; }

        public static float timeScale { get; set; } = 1;
    }

    public static class Application
    {
        public static bool isEditor { get; set; }

        public static string dataPath { get; set; } = "Assets";
    }

    public static class Debug
    {
        public static void Log(object message, Object context) => Scene.Logged.Add(("log", $"{message}", context));

        public static void LogWarning(object message, Object context) => Scene.Logged.Add(("warning", $"{message}", context));

        public static void LogError(object message, Object context) => Scene.Logged.Add(("error", $"{message}", context));

        public static void LogException(Exception exception, Object context) => Scene.Logged.Add(("exception", exception.Message, context));
    }
}
