-- How the enemy carries out each state that its brain wants.

---@type Acts
return {
  idle = { operates = "stand", after = "hold" },
  walk = { operates = { "run", "chase" } },
  attack = { operates = "swing", after = "repeat" },
  ["return"] = {
    operates = { "trot", "go_home" },
    done_when = { arrived = { input = "return.arrived", is = true } },
  },
  die = { operates = { "death_cry", "fall" }, after = "hold" },
}
