using System.Collections.Generic;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>The player loop, which tests turn by hand. Unity has no such class.</summary>
    public static class Scene
    {
        public static List<(string Level, string Text, Object Context)> Logged { get; } = new();

        internal static List<MonoBehaviour> Behaviours { get; } = new();

        public static void Step(int frames = 1)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                Time.deltaTime = Time.fixedDeltaTime * Time.timeScale;
                Send("Start");
                if (Time.timeScale > 0)
                {
                    Send("FixedUpdate");
                }
                Send("Update");
            }
        }

        public static void Unload()
        {
            while (Behaviours.Count > 0)
            {
                Object.DestroyImmediate(Behaviours[0].gameObject);
            }
            Logged.Clear();
            (Time.timeScale, Application.isEditor) = (1, false);
        }

        internal static void Add(MonoBehaviour behaviour) =>
            Behaviours.Insert(Behaviours.FindLastIndex(other => OrderOf(other) <= OrderOf(behaviour)) + 1, behaviour);

        private static int OrderOf(MonoBehaviour behaviour) => behaviour.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;

        private static void Send(string message)
        {
            for (int i = 0; i < Behaviours.Count; i++)
            {
                MonoBehaviour behaviour = Behaviours[i];
                if (behaviour.isActiveAndEnabled && behaviour.HasStarted == (message != "Start"))
                {
                    behaviour.HasStarted = true;
                    behaviour.Message(message)?.Invoke();
                }
            }
        }
    }
}
