# Two machines with eight GPUs each, which share the output folder. Run on each:
# accelerate launch --config_file THIS_FILE --main_process_ip FIRST_MACHINE --machine_rank N trainers/...
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 16
main_process_port: 29500
rdzv_backend: static
same_network: true
mixed_precision: bf16
