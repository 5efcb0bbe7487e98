-- Rows judge for themselves how things went, with conditions on casts and hits.

---@type ReviewMethod
return {}
