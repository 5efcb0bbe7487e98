using System;
using System.IO;
using UnityEngine;

namespace Hotwit.Unity
{
    /// <summary>When a <see cref="HotwitHost"/> ticks.</summary>
    public enum Pump
    {
        /// <summary>On every physics step.</summary>
        FixedUpdate,
        /// <summary>On every drawn frame, unless the game is paused.</summary>
        Update,
        /// <summary>When the game calls <see cref="HotwitHost.Tick"/>.</summary>
        Manual,
    }

    /// <summary>Owns a <see cref="Hotwit.Host"/>, tells it of each <see cref="HotwitEntity"/>, ticks it and hands out its replies.</summary>
    [DefaultExecutionOrder(-100), DisallowMultipleComponent, AddComponentMenu("hotwit/Hotwit Host")]
    public sealed partial class HotwitHost : MonoBehaviour
    {
        private Host? _host;

        /// <summary>The host of entities that name none: the first to be enabled, until it is destroyed.</summary>
        public static HotwitHost? Main { get; private set; }

        /// <summary>What a built game runs. With neither this nor a folder, the stock minds run.</summary>
        [field: SerializeField, Tooltip("What a built game runs: a file from `hotwit pack`, named .bytes.")]
        public TextAsset? Pack { get; set; }

        /// <summary>What runs in Unity's editor, or with no pack. It is reloaded on every save.</summary>
        [field: SerializeField, Tooltip("What runs in Unity's editor, reloaded on save. A path from the folder that has Assets in it.")]
        public string Folder { get; set; } = "";

        /// <summary>The same seed and frames give the same Operates.</summary>
        [field: SerializeField]
        public ulong Seed { get; set; }

        /// <summary>When it ticks.</summary>
        [field: SerializeField]
        public Pump Pump { get; set; }

        /// <summary>Whether to serve hotwit's editor when the folder is running.</summary>
        [field: SerializeField, Tooltip("Serves hotwit's editor when the folder is running, and logs its address.")]
        public bool ServesEditor { get; set; }

        /// <summary>The editor's port, or 0 for any that is free.</summary>
        [field: SerializeField, Tooltip("0 takes any that is free.")]
        public ushort EditorPort { get; set; }

        /// <summary>What to open in a browser, while the editor is served.</summary>
        public string? EditorAddress { get; private set; }

        /// <summary>For hooks, snapshots, runs and edits. It is opened with the settings as they are on its first use, or in Start.</summary>
        public Host Host => _host ??= Open();

        private Host Open()
        {
            if (this == null)
            {
                throw new ObjectDisposedException(nameof(HotwitHost));
            }
            bool isLive = !string.IsNullOrEmpty(Folder) && (Application.isEditor || Pack == null);
            using Project project = isLive ? Project.Open(Path.GetFullPath(Path.Combine(Application.dataPath, "..", Folder)))
                : Pack != null ? Project.Unpack(Pack.bytes)
                : Project.Stock();
            var host = new Host(project, Seed);
            // Unity keeps strings, but not the host, when it recompiles scripts in play.
            EditorAddress = null;
            if (isLive)
            {
                GoLive(host);
            }
            return host;
        }

        /// <summary>A port that is taken, or a library that was built for shipping, does not stop the game.</summary>
        private void GoLive(Host host)
        {
            try
            {
                host.WatchFiles();
                if (ServesEditor)
                {
                    EditorAddress = host.ServeEditor(EditorPort);
                    Debug.Log($"hotwit: the editor is at {EditorAddress}", this);
                }
            }
            catch (HotwitException error)
            {
                Debug.LogWarning($"hotwit: {error.Message}", this);
            }
        }

        /// <summary>A project that will not open is logged once, rather than on every tick.</summary>
        private bool TryOpen()
        {
            try
            {
                return Host is not null;
            }
            catch (Exception error) when (error is HotwitException or DllNotFoundException)
            {
                string cure = error is DllNotFoundException ? "put the hotwit_c library in Assets/Plugins" : "fix that, and enable it again";
                Debug.LogError($"hotwit: {error.Message}\nthe host is disabled; {cure}", this);
                enabled = false;
                return false;
            }
        }

        private void OnEnable()
        {
            if (Main == null)
            {
                Main = this;
            }
        }

        private void Start() => TryOpen();

        private void FixedUpdate()
        {
            if (Pump == Pump.FixedUpdate && TryOpen())
            {
                Tick(Time.fixedDeltaTime);
            }
        }

        private void Update()
        {
            if (Pump == Pump.Update && Time.deltaTime > 0 && TryOpen())
            {
                Tick(Time.deltaTime);
            }
            else if (EditorAddress != null)
            {
                _host?.AttendEditor();
            }
        }

        private void OnDestroy()
        {
            Main = ReferenceEquals(Main, this) ? null : Main;
            _timeline++;
            _host?.Dispose();
            (_host, EditorAddress) = (null, null);
        }
    }
}
