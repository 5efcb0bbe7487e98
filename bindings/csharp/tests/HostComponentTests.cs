using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Hotwit.Unity;
using UnityEngine;

namespace Hotwit.Tests
{
    internal static class HostComponentTests
    {
        public static void ItTicksWhenItIsSetTo()
        {
            HotwitHost host = Stage.Host();
            var times = new List<double>();
            host.Ticked += reply => times.Add(Math.Round(reply.Time, 3));
            Scene.Step();
            (host.Pump, Time.timeScale) = (Pump.Update, 2);
            Scene.Step();
            Time.timeScale = 0;
            Scene.Step();
            (host.Pump, Time.timeScale) = (Pump.Manual, 1);
            Scene.Step();
            host.Tick(1);
            Check.Throws<ArgumentOutOfRangeException>(() => host.Tick(double.NaN));
            Check.Are(times, "0.02 0.06 1.06");
        }

        public static void ABuiltGameRunsThePackAndNotTheFolder()
        {
            using var folder = new GameFolder();
            folder.LengthenReach();
            HotwitHost host = Stage.Host();
            (host.Pack, host.Folder, host.ServesEditor) = (new TextAsset(folder.Pack()), "nowhere", true);
            Stage.Enemy();
            Stage.Player();
            Scene.Step(Stage.Thought);
            Check.Equal((host.Host.Act(), host.EditorAddress), ("attack", null));
        }

        public static void InUnitysEditorTheFolderIsLiveEvenWhilePaused()
        {
            using var folder = new GameFolder();
            (Application.isEditor, Application.dataPath) = (true, Path.Combine(folder.Parent, "Assets"));
            HotwitHost host = Stage.Host();
            (host.Pack, host.Folder, host.ServesEditor) = (new TextAsset(new byte[1]), Path.GetFileName(folder.Root), true);
            Stage.Enemy();
            Stage.Player();
            Scene.Step(Stage.Thought);
            Time.timeScale = 0;
            Task<string> answer = EditorPage.LengthenReach(host.EditorAddress!);
            Check.Eventually(() => Scene.Step(), () => answer.IsCompleted);
            Time.timeScale = 1;
            Scene.Step(Stage.Thought);
            Check.Equal(host.Host.Act(), "attack");

            folder.LengthenReach();
            Check.Eventually(() => host.Tick(0), () => Scene.Logged.Any(line => line.Text == $"hotwit: reloaded {GameFolder.Plan}"));
            Host inner = host.Host;
            Scene.Unload();
            Check.Throws<ObjectDisposedException>(() => inner.Wait());
        }

        public static void AProjectThatWillNotOpenIsLoggedOnce()
        {
            HotwitHost host = Stage.Host();
            host.Pack = new TextAsset(new byte[1]);
            List<string> told = Stage.Enemy().Listen();
            Scene.Step(5);
            Check.Are(Stage.Levels, "error");
            (host.Pack, host.enabled) = (null, true);
            Scene.Step(Stage.Thought);
            Check.Are(told, "animate");
        }

        public static void AHandlerThatThrowsCostsNobodyElse()
        {
            HotwitHost host = Stage.Host();
            Stage.Enemy().OperateStarted += _ => host.Tick(0);
            List<string> told = Stage.Enemy(3).Listen();
            host.Tick(0.25);
            Check.Are(told, "animate");
            Check.Are(Stage.Levels, "exception");
            Check.Has(Scene.Logged[0].Text, "under way already");
        }

        public static void WhatAHookSaysGoesIntoTheNextFrame()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity enemy = Stage.Enemy();
            host.Host.AddWatcher(_ => enemy.Changes.Prop("hp", 0));
            Scene.Step(2 * Stage.Thought);
            Check.Equal(host.Host.Act(), "die");
        }

        public static void ARestartFromAHandlerDropsTheRestOfTheReply()
        {
            HotwitHost host = Stage.Host();
            Stage.Player();
            List<string> told = Stage.Enemy().Listen();
            int restarts = 0;
            host.OperateStarted += _ =>
            {
                if (restarts++ == 0)
                {
                    host.Restart(7);
                }
            };
            host.Tick(0.25);
            Check.Are(told, "animate cancel");
            host.Tick(0.25);
            Check.Are(told, "animate cancel animate move_to");
        }

        public static void ARestoredOperateIsResumedAndLaterCancelled()
        {
            HotwitHost host = Stage.Host();
            HotwitEntity enemy = Stage.Enemy(), player = Stage.Player();
            ulong chase = 0;
            enemy.OperateStarted += operate => chase = operate.Name == "move_to" ? operate.Op : chase;
            host.Tick(0.25);
            using Snapshot saved = host.Host.Snapshot();
            enemy.Done(chase, ok: false);

            List<string> told = enemy.Listen();
            host.Restore(saved);
            enemy.Resume(chase);
            host.Tick(0.25);
            Check.Are(told, "cancel cancel");
            player.transform.position = new Vector3(1, 0, 0);
            host.Tick(0.25);
            Check.Are(told, "cancel cancel cancel attack");
        }
    }
}
