# Gives each reader a GPU. It needs the CUDA image and NVIDIA's device plugin.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: reader.yaml
