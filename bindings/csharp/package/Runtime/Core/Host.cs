using System;
using System.Collections.Generic;
using Hotwit.Interop;

namespace Hotwit
{
    /// <summary>
    /// Runs the agents of one game world. Any thread may use it and its reply, but only one at a time. A call that fails
    /// throws <see cref="HotwitException"/>, and has changed nothing.
    /// </summary>
    public sealed unsafe partial class Host : IDisposable
    {
        private readonly Handle _handle;
        private readonly Reply _reply;
        private readonly Lease _restored;
        private readonly List<Callbacks> _hooks = new();

        /// <summary>Makes a host with an empty world. The same project, seed and frames always give the same replies.</summary>
        public Host(Project project, ulong seed = 0)
        {
            Native.hotwit_host_new(project.Handle, seed, out IntPtr host).Check();
            _handle = new Handle(host, it => Native.hotwit_host_free(it));
            _reply = new Reply(_handle);
            _restored = new Lease(_handle, "its host's next restore");
        }

        /// <summary>
        /// Applies a frame, advances the clock by <paramref name="dt"/> seconds, and lets the agents that are due think.
        /// A frame with anything wrong in it is refused whole, and the last reply still stands.
        /// </summary>
        public Reply Tick(Frame frame, double dt)
        {
            using var call = new Call(this);
            NativeFrame written = frame.Write(dt, call.Scratch);
            NativeReply reply;
            Native.hotwit_host_tick(_handle, &written, &reply).Check();
            // A hook may have disposed the host, and the reply has gone with it.
            CheckOpen();
            _reply.Read(&reply);
            foreach (Callbacks hook in _hooks)
            {
                if (hook.TakeThrown() is Exception thrown)
                {
                    _reply.Add(new Note(NoteKind.Error, $"a hook threw {thrown}", exception: thrown));
                }
            }
            return _reply;
        }

        /// <summary>Throws what <see cref="Tick"/> would for a frame, and advances nothing.</summary>
        public void Check(Frame frame)
        {
            using var call = new Call(this);
            NativeFrame written = frame.Write(0, call.Scratch);
            Native.hotwit_host_check(_handle, &written).Check();
        }

        /// <summary>How many agents the last tick left held back, because a turn failed, was stopped, or has had to wait.</summary>
        public int Held
        {
            get
            {
                ulong count;
                Native.hotwit_host_held(_handle, &count).Check();
                return (int)count;
            }
        }

        /// <summary>What an agent is doing. Unlike <see cref="Inspect"/>, it is cheap enough for every frame.</summary>
        public Activity ActivityOf(ulong agent)
        {
            NativeActivity activity;
            Native.hotwit_host_activity(_handle, agent, &activity).Check();
            return new Activity(activity);
        }

        /// <summary>
        /// Adds a hook, after those that there are, for the life of the host. It cannot call the host. If it throws, that is
        /// a refusal, and an error in the reply's notes.
        /// </summary>
        public void AddHook(Rule rule) => _hooks.Add(new Callbacks(_handle, rule ?? throw new ArgumentNullException(nameof(rule)), null));

        /// <summary>Adds a hook that is shown each trace record of every agent, as a table that is borrowed for the call.</summary>
        public void AddWatcher(Action<Value> watch) => _hooks.Add(new Callbacks(_handle, null, watch ?? throw new ArgumentNullException(nameof(watch))));

        /// <summary>Saves everything, in memory.</summary>
        public Snapshot Snapshot()
        {
            Native.hotwit_host_snapshot(_handle, out IntPtr snapshot).Check();
            return new Snapshot(snapshot, isSavedGame: false);
        }

        /// <summary>Rolls back to a snapshot that <see cref="Snapshot()"/> has made, or loads one that has been read from bytes.</summary>
        public Restored Restore(Snapshot snapshot) => snapshot.IsSavedGame ? LoadGame(snapshot) : RollBack(snapshot);

        /// <summary>Takes up a saved game. What no longer fits the project is let go, and the host's own tuning trial goes on.</summary>
        public Restored LoadGame(Snapshot snapshot)
        {
            using var call = new Call(this);
            NativeRestored restored;
            Native.hotwit_host_load_game(_handle, snapshot.Handle.Open, &restored).Check();
            return new Restored(&restored, _restored);
        }

        /// <summary>Goes back to just the state of a snapshot, with any tuning trial that was under way in it.</summary>
        public Restored RollBack(Snapshot snapshot)
        {
            using var call = new Call(this);
            NativeRestored restored;
            Native.hotwit_host_roll_back(_handle, snapshot.Handle.Open, &restored).Check();
            return new Restored(&restored, _restored);
        }

        /// <summary>Runs another revision of the project from now on. Agents keep their Memory, Plan and running Act.</summary>
        public void Reload(Project project)
        {
            using var call = new Call(this);
            Native.hotwit_host_reload(_handle, project.Handle.Open).Check();
        }

        /// <summary>Reloads the project whenever its files are saved. A reply's notes say what came of each save.</summary>
        public void WatchFiles() => Native.hotwit_host_watch_files(_handle).Check();

        /// <summary>Serves the editor on this machine, at any free port by default, and watches the files. Gives its address.</summary>
        public string ServeEditor(ushort port = 0)
        {
            using var call = new Call(this);
            Native.hotwit_host_serve_editor(_handle, port, out byte* address).Check();
            return Utf8.Read(address);
        }

        /// <summary>Lets the editor work while the game is paused. Each tick does this by itself.</summary>
        public void AttendEditor()
        {
            using var call = new Call(this);
            Native.hotwit_host_attend_editor(_handle).Check();
        }

        /// <summary>Frees the host, and stops its watcher and its editor.</summary>
        public void Dispose() => _handle.Dispose();

        private void CheckOpen()
        {
            if (_handle.IsClosed)
            {
                throw new ObjectDisposedException(nameof(Host));
            }
        }

        /// <summary>Surrounds a call that may run hooks: it keeps them alive, and gives back the memory of their verdicts.</summary>
        private readonly ref struct Call
        {
            private readonly Host _host;
            private readonly Scratch.Scope _scope;

            public Call(Host host)
            {
                host.CheckOpen();
                _host = host;
                _scope = Scratch.Open(out Scratch scratch);
                Scratch = scratch;
            }

            public Scratch Scratch { get; }

            public void Dispose()
            {
                _scope.Dispose();
                GC.KeepAlive(_host);
            }
        }
    }
}
