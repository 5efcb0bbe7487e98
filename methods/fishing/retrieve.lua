-- Which of the remembered fish come to mind when the angler thinks. Only these can become a plan's target.

---@type RetrieveMethod
return {
  count = 5,

  -- Fish move, so an old sighting is a poor place to cast.
  recency = 1,
  half_life_s = 10,

  -- Raise this, and a big fish seen a while ago pushes aside the small ones in plain view.
  importance = 1.5,

  -- Fish that are close, and of the size that the angler is after.
  relevance = 1,
  near_m = 12,
}
