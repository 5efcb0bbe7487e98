---@type Acts
return {
  patrol = { operates = "walk_beat" },
  look_into_noise = { operates = { "walk_to_noise", "look_around" } },
  investigate = { operates = { "walk_to_target", "look_around" } },
  raise_alarm = { operates = "cry_thief", tells = { to = "allies", range_m = 60, event = "alarm" } },
  shoot = { operates = "shoot" },
  find_line_of_fire = { operates = "run_to_line_of_fire" },
  prod_haystack = { operates = { "run_to_target", "prod" }, marks = "searched" },
  look_around = { operates = "look_around" },
}
