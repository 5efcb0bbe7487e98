---@type Acts
return {
  brood = { operates = "go_home", after = "hold" },
  slash = { operates = { "close_in", "slash" } },
  throw_firepot = { operates = { "back_off", "firepot" } },
  flurry = { operates = { "close_in", "flurry" } },
}
