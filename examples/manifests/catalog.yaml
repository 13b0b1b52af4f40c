# Plain manifests, for `intentctl wrap`.
apiVersion: v1
kind: ConfigMap
metadata:
  name: catalog
data:
  currency: EUR
---
apiVersion: v1
kind: Service
metadata:
  name: catalog
spec:
  selector:
    app: catalog
  ports:
    - port: 80
      targetPort: 8080
