-- A monster knows whom it hates. Whatever else its rows ask about, it senses without error.

---@type ObserveMethod
return {
  game = "guard",
  life = "hp",

  kinds = { monster = { properties = {} }, player = { properties = {} }, anything = { properties = {} } },
  events = { hit = { threat = 1, by_source = true, importance = 0 } },
  -- Above 0, it also hates any enemy that comes this near.
  hate_on_sight_m = 0,
  follows_threats = true,
  notices_deaths = true,

  forget_s = 2,
  capacity = 256,
}
