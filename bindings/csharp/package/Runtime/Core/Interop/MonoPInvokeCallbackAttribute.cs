#if !UNITY_5_3_OR_NEWER
using System;

namespace AOT
{
    /// <summary>Takes the place of Unity's attribute outside Unity.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
#endif
