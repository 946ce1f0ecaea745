# Prints the model and the driver of each GPU, and nothing that identifies the machine.
if gpus=$(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>/dev/null); then
  echo "$gpus" | sed 's/, /, driver /'
elif gpus=$(rocminfo 2>/dev/null); then
  driver=$(cat /sys/module/amdgpu/version 2>/dev/null || uname -r)
  echo "$gpus" | awk -v driver="$driver" '
    $1 == "Name:" { name = $2 }
    $1 == "Marketing" && name ~ /^gfx/ { $1 = $2 = ""; print $0 " (" name "), driver " driver }'
fi
