-- What the graph's leaves do. Those that need no more than one plain Operate name it themselves.

---@type Acts
return {
  take_position = { operates = "to_position", timeout_s = 30 },
  fire = { operates = "shoot" },
  close_in = { operates = "to_target", done_when = { near = { input = "target.distance_m", below = 2.5 } } },
  run_home = { operates = "flee", timeout_s = 20 },
  go_and_look = { operates = "search", timeout_s = 20 },
}
