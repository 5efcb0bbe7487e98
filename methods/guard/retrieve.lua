-- Rows pick their own targets, so little needs to come to mind.

---@type RetrieveMethod
return { count = 1 }
