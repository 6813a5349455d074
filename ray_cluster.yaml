# An autoscaling cluster on AWS. Replace each value that starts with YOUR_; docs/clusters.md says how.
cluster_name: manualqa
auth_mode: token
max_workers: 20
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-east-1
  # Nodes have no public address, so run `ray up` from inside the VPC or over a VPN.
  use_internal_ips: true
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  # Built from the Dockerfile.
  image: YOUR_REGISTRY/manualqa:0.4.0
  container_name: manualqa
  # Without these, NVIDIA's runtime shows a container no GPU. They do nothing on a node that has none.
  run_options: [-e NVIDIA_VISIBLE_DEVICES=all, "-e NVIDIA_DRIVER_CAPABILITIES=compute,utility"]

head_node_type: head
available_node_types:
  head:
    # Only the driver runs here.
    resources: {CPU: 0}
    node_config:
      InstanceType: m7i.xlarge
      IamInstanceProfile: {Name: YOUR_HEAD_PROFILE}
      <<: &every_node
        # Ubuntu with Docker, NVIDIA's driver 580 or newer, and the NVIDIA container toolkit.
        ImageId: YOUR_AMI
        SubnetIds: [YOUR_PRIVATE_SUBNET]
        # Without this, Ray makes a group that opens SSH to everyone.
        SecurityGroupIds: [YOUR_SECURITY_GROUP]
        MetadataOptions: {HttpTokens: required}
        BlockDeviceMappings:
          - DeviceName: /dev/sda1
            Ebs: {VolumeSize: 150, VolumeType: gp3, Encrypted: true}
  cpu:
    resources: {CPU: 16}
    min_workers: 0
    max_workers: 16
    node_config:
      InstanceType: m7a.4xlarge
      # A lost node costs only the calls that it was running.
      InstanceMarketOptions: {MarketType: spot}
      IamInstanceProfile: {Name: YOUR_WORKER_PROFILE}
      <<: *every_node
  gpu:
    resources: {CPU: 8, GPU: 1}
    min_workers: 0
    max_workers: 4
    node_config:
      InstanceType: g6.2xlarge
      IamInstanceProfile: {Name: YOUR_WORKER_PROFILE}
      <<: *every_node

# The image holds everything, and Ray's default commands would install more.
setup_commands: []
head_setup_commands: []
worker_setup_commands: []

head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --dashboard-host=127.0.0.1
    --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379
