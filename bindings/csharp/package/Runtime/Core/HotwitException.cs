using System;
using System.Collections.Generic;

namespace Hotwit
{
    /// <summary>What came of a call to the library.</summary>
    public enum Status
    {
        /// <summary>It worked.</summary>
        Ok,
        /// <summary>The project, frame, snapshot or request has something wrong in it.</summary>
        Refused,
        /// <summary>A file could not be read or written.</summary>
        File,
        /// <summary>Something that is needed is null.</summary>
        Null,
        /// <summary>A handle has been freed.</summary>
        Stale,
        /// <summary>Some text is not UTF-8.</summary>
        NotUtf8,
        /// <summary>The host is in another call: this one came from a hook, or from a second thread.</summary>
        Busy,
        /// <summary>The library was built for shipping, with no watcher or editor.</summary>
        Unsupported,
        /// <summary>A bug in hotwit. The host that met it can only be disposed; other hosts are unharmed.</summary>
        Panic,
    }

    /// <summary>A call has failed, and has changed nothing. The message has one problem to a line.</summary>
    public sealed class HotwitException : Exception
    {
        internal HotwitException(Status status, string message, Problem[] problems) : base(message) => (Status, Problems) = (status, problems);

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }

        /// <summary>Each thing that is wrong.</summary>
        public IReadOnlyList<Problem> Problems { get; }
    }
}
