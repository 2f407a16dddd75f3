# One machine, four GPUs: accelerate launch --config_file THIS_FILE trainers/...
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 4
mixed_precision: bf16
