-- Everyone whom it senses comes to mind, ahead of those whom it only remembers.

---@type RetrieveMethod
return { count = 32, recency = 5, half_life_s = 0.1 }
