// The constants of hotwit.h that a game never sees.

using System;

namespace Hotwit.Interop
{
    internal enum NativeType : uint
    {
        Nil,
        Bool,
        Number,
        Id,
        Text,
        Pos,
        List,
        Table,
        Json,
    }

    internal enum NativeVerdict : uint
    {
        Allow,
        Replace,
        Refuse,
    }

    [Flags]
    internal enum NativeFlags : uint
    {
        HasPos = 1,
        HasFacing = 2,
        Alive = 4,
        Dead = 8,
        NoMind = 16,
        SeesByWalls = 32,
        HasPresets = 64,
        HasValues = 128,
        HasHome = 256,
        HasSees = 512,
        HasPaths = 1024,
        HasTarget = 2048,
        HasSource = 4096,
        HasWalls = 8192,
        New = 16384,
    }
}
