---@type Game
return {
  kinds = {
    cat = { properties = { hp = "number", hunger = "number" } },
    mouse = { properties = { size_kg = "number", hp = "number" } },
  },
  globals = { ["day.light"] = "number" },
  events = { squeak = "A mouse gives itself away." },
  operates = {
    go = { args = { pos = "position" } },
    bite = { args = { target = "entity" } },
    purr = "Does nothing much.",
  },
  metrics = { meals = "Mice eaten." },
  mods = { minds = { cat = "utility" } },
}
