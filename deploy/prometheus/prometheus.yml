global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ringtrue
    # By DNS, so that every replica of a role is found.
    dns_sd_configs:
      - { names: [api], type: A, port: 4101 }
      - { names: [relay, worker], type: A, port: 4103 }
