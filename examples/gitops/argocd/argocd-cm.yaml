# A patch for Argo CD's settings, for `kubectl patch --patch-file` or kustomize's `patches`.
# Applied as a whole, it could remove the other settings.
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd}
data:
  resource.customizations.health.intentctl.dev_Intent: |
    -- Argo CD runs this without Lua's string library.
    local status = obj.status
    if status == nil or status.phase == nil
        or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the controller to read this revision"}
    end

    local health = {
      Succeeded = "Healthy",
      AwaitingApproval = "Suspended",
      NeedsClarification = "Suspended",
      Paused = "Suspended",
      Blocked = "Degraded",
      Failed = "Degraded",
      Revoked = "Degraded",
    }
    local message = status.summary
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then
        message = condition.message
      end
    end
    return {status = health[status.phase] or "Progressing", message = message}
