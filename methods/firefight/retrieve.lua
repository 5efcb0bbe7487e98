-- All that it remembers comes to mind, and each behaviour picks its own target.

---@type RetrieveMethod
return { count = 12 }
