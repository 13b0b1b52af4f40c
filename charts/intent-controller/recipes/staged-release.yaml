apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: staged-release}
spec:
  provides: deployment.released
  version: 1.0.0
  description: Rolls an image out to a canary, then to the Deployment. A failure rolls both back.
  phrases:
    - language: en
      text: "(release|roll out) {image} to container {container} of {name} [in namespace {namespace}] through canary {canary}"
    - language: zh-Hant
      text: "經由金絲雀 {canary} 將 {image} (發布|發佈)到[命名空間 {namespace} 中的] {name} 的容器 {container}"
    - language: zh-Hans
      text: "通过金丝雀 {canary} 将 {image} 发布到[命名空间 {namespace} 中的] {name} 的容器 {container}"
  keywords: [release, deploy, rollout, canary, upgrade, image, version, 發布, 上線, 部署, 金絲雀, 升級, 发布, 上线, 金丝雀, 灰度, 升级]
  parameters:
    - {name: name, description: The Deployment.}
    - {name: canary, description: The Deployment that gets the image first. It must exist.}
    - {name: container, description: The container's name in both.}
    - {name: image, description: The image to release.}
    - {name: namespace, description: Empty for the Intent's., default: ""}
  goals:
    - id: present
      description: Both have the container, as a patch would otherwise add one.
      outcome: objects.observed
      inputs:
        objects:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: {name: "${{ params.canary }}", namespace: "${{ params.namespace }}"}
          - apiVersion: apps/v1
            kind: Deployment
            metadata: {name: "${{ params.name }}", namespace: "${{ params.namespace }}"}
      success:
        - objects.all(o, o.spec.template.spec.containers.exists(c, c.name == params.container))
      timeout: 10s
    - id: canary
      dependsOn: [present]
      outcome: objects.patched
      wait: true
      inputs:
        objects:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: {name: "${{ params.canary }}", namespace: "${{ params.namespace }}"}
            spec: &image
              template:
                spec:
                  containers: [{name: "${{ params.container }}", image: "${{ params.image }}"}]
      # A canary with no pod is ready at once, and shows nothing.
      success: ["objects.all(o, o.spec.replicas > 0)"]
    - id: rest
      dependsOn: [canary]
      outcome: objects.patched
      wait: true
      inputs:
        objects:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: {name: "${{ params.name }}", namespace: "${{ params.namespace }}"}
            spec: *image
  outputs:
    objects: ${{ goals.rest.outputs.objects }}
