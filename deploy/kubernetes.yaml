# Two servers with TLS, on one Redis that loses nothing. See docs/deploy.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pegboard
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: pegboard }
  template:
    metadata:
      labels: { app: pegboard }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Service links would set PEGBOARD_PORT to tcp://…, and the server would take that as --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext: { runAsNonRoot: true, fsGroup: 10001 }
      containers:
        - name: server
          image: pegboard:0.2.0 # yours, built from the Dockerfile
          env:
            - { name: PEGBOARD_PUBLIC_URL, value: "https://club.example" } # yours
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: pegboard-redis, key: password } }
            - { name: PEGBOARD_STORE, value: "redis://:$(REDIS_PASSWORD)@redis:6379" }
            - { name: PEGBOARD_TLS_CERT, value: /tls/tls.crt }
            - { name: PEGBOARD_TLS_KEY, value: /tls/tls.key }
            - { name: PEGBOARD_DRAIN_SECONDS, value: "5" }
            - { name: PEGBOARD_METRICS_HOST, value: 0.0.0.0 }
            - { name: PEGBOARD_METRICS_PORT, value: "9464" }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: https, containerPort: 50052 }
            - { name: metrics, containerPort: 9464 }
          readinessProbe:
            httpGet: { path: /readyz, port: https, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
        - name: tls
          secret: { secretName: pegboard-tls, defaultMode: 288 } # 0440
---
apiVersion: v1
kind: Service
metadata:
  name: pegboard
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local # so that the server's limits see each player's own address
  selector: { app: pegboard }
  ports:
    - { name: https, port: 443, targetPort: https }
    - { name: grpc, port: 50051, targetPort: grpc }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  serviceName: redis
  selector:
    matchLabels: { app: pegboard-redis }
  template:
    metadata:
      labels: { app: pegboard-redis }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999 }
      containers:
        - name: redis
          image: redis:7.4
          env:
            - name: REDISCLI_AUTH
              valueFrom: { secretKeyRef: { name: pegboard-redis, key: password } }
          args:
            [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction,
             --stream-node-max-bytes, "512", --requirepass, "$(REDISCLI_AUTH)"]
          readinessProbe:
            exec: { command: [redis-cli, -e, ping] }
            periodSeconds: 2
          volumeMounts:
            - { name: games, mountPath: /data }
  volumeClaimTemplates:
    - metadata: { name: games }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  clusterIP: None
  selector: { app: pegboard-redis }
  ports:
    - { name: redis, port: 6379 }
---
# Redis holds the cards of every live match, so only the servers may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: { app: pegboard-redis }
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: pegboard }
