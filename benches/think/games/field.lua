---@type Game
return {
  kinds = { walker = "An agent.", thing = { properties = { size = "number" } } },
  operates = { approach = { args = { target = "entity" } } },
}
