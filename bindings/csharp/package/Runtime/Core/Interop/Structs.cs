// The structs of hotwit.h, member for member. A test compares them with the header.

using System.Numerics;
using System.Runtime.InteropServices;

namespace Hotwit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeValue
    {
        public uint Name;
        public NativeType Type;
        public double Number;
        public ulong Id;
        public Vector3 Pos;
        public uint Count;
        public byte* Text;
        public NativeValue* Items;
        public byte* Key;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeEntity
    {
        public ulong Id;
        public NativeFlags Flags;
        public uint Kind;
        public uint Mind;
        public Vector3 Pos;
        public Vector3 Facing;
        public uint PropCount;
        public NativeValue* Props;
        public NativeExtra* Extra;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeExtra
    {
        public uint* Presets;
        public NativeValue* Values;
        public ulong* Sees;
        public NativePath* Paths;
        public uint PresetCount;
        public uint ValueCount;
        public uint SeeCount;
        public uint PathCount;
        public Vector3 Home;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePath
    {
        public ulong To;
        public float Metres;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeEvent
    {
        public uint Name;
        public NativeFlags Flags;
        public ulong Target;
        public ulong Source;
        public Vector3 Pos;
        public uint DataCount;
        public NativeValue* Data;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeDone
    {
        public ulong Op;
        public uint Failed;
        public NativeValue* Result;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeWall
    {
        public Vector3 From;
        public Vector3 To;
        public float HeightM;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeFrame
    {
        public double Dt;
        public NativeFlags Flags;
        public NativeEntity* Set;
        public nuint SetCount;
        public ulong* Remove;
        public nuint RemoveCount;
        public NativeValue* Globals;
        public nuint GlobalCount;
        public NativeWall* Walls;
        public nuint WallCount;
        public NativeEvent* Events;
        public nuint EventCount;
        public NativeDone* Done;
        public nuint DoneCount;
        public NativeValue* Directions;
        public nuint DirectionCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeOperate
    {
        public ulong Op;
        public ulong Agent;
        public uint Name;
        public uint ArgCount;
        public NativeValue* Args;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeOrderChange
    {
        public byte* Squad;
        public byte* Order;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeNote
    {
        public NoteKind Kind;
        public uint Line;
        public byte* File;
        public byte* Text;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeRestored
    {
        public NativeOperate* Operates;
        public nuint OperateCount;
        public ulong* WithoutArgs;
        public nuint WithoutArgsCount;
        public ulong* Mindless;
        public nuint MindlessCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeReply
    {
        public ulong Tick;
        public double Time;
        public NativeOperate* Start;
        public nuint StartCount;
        public ulong* Cancel;
        public nuint CancelCount;
        public NativeOperate* Signals;
        public nuint SignalCount;
        public NativeOrderChange* Orders;
        public nuint OrderCount;
        public NativeNote* Notes;
        public nuint NoteCount;
        public NativeValue* Trace;
        public nuint TraceCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeActivity
    {
        public uint Plan;
        public uint Act;
        public NativeFlags Flags;
        public ulong Target;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeProposal
    {
        public ProposalKind Kind;
        public NativeFlags Flags;
        public ulong Agent;
        public ulong Op;
        public ulong Target;
        public uint Name;
        public uint Outcome;
        public NativeValue* Args;
        public nuint ArgCount;
        public byte* Reason;
    }
}
