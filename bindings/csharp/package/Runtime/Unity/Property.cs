using System;
using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>A property that an entity starts with, as the Inspector shows it.</summary>
    [Serializable]
    public struct Property
    {
        [SerializeField]
        private string _name;
        [SerializeField]
        private double _number;
        [SerializeField, Tooltip("If there is any, it is the value in place of the number.")]
        private string _text;

        /// <summary>A number.</summary>
        public Property(string name, double number) => (_name, _number, _text) = (name, number, "");

        /// <summary>Text.</summary>
        public Property(string name, string text) => (_name, _number, _text) = (name, 0, text);

        /// <summary>One that the game declares for the entity's kind.</summary>
        public string Name => _name;

        /// <summary>The text if there is any, and otherwise the number.</summary>
        public Value Value => string.IsNullOrEmpty(_text) ? (Value)_number : (Value)_text;
    }
}
