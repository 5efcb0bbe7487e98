-- How the enemy judges what it did.

---@type ReviewMethod
return {
  reviews = {
    hurt_target = { operate = "swing", measure = "truth.hp", compare = "change", bad = 0, good = -1 },
  },
}
