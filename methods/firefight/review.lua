-- How a soldier judges what it did.

---@type ReviewMethod
return {
  reviews = {
    hurt_target = { operate = "shoot", measure = "truth.health", compare = "change", bad = 0, good = -0.1 },
  },
}
