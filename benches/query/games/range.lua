---@type Game
return {
  kinds = { archer = { properties = { faction = "number" } }, post = { properties = { faction = "number" } } },
  globals = { asks = "boolean" },
  operates = { wait = "" },
}
