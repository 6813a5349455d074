# One run on a cluster of its own, for KubeRay 1.6 or newer. Replace each value that starts with YOUR_.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  generateName: manualqa-
spec:
  entrypoint: >-
    manualqa run s3://YOUR_BUCKET/manuals s3://YOUR_BUCKET/questions.csv
    --out s3://YOUR_BUCKET/answers --address auto --device cuda --workers 2 --max-errors 20 --json
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 600
  activeDeadlineSeconds: 43200
  # A second attempt carries on from the first one's finished work.
  backoffLimit: 1
  rayClusterSpec:
    rayVersion: 2.61.0
    enableInTreeAutoscaling: true
    authOptions: {mode: token}
    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          # It needs the bucket, and on the head also the right to scale the cluster, which KubeRay binds.
          serviceAccountName: &account YOUR_SERVICE_ACCOUNT
          containers:
            - name: head
              image: &image YOUR_REGISTRY/manualqa:0.4.0
              resources:
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: cpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 16
        rayStartParams: {}
        template:
          spec:
            serviceAccountName: *account
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "8", memory: 16Gi}
      # To run the model on CPUs, delete this group and `--device cuda`. --workers then counts CPUs, so raise it.
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            serviceAccountName: *account
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
