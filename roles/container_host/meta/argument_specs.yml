---
argument_specs:
  main:
    short_description: Apply on the hypervisor what its LXC guests need
    description:
      - Runs in a play on the guests.
      - Also takes the variables of the role C(kubeready.node.remediate).
    author: The kubeready.node maintainers
    # Raw, since the collection reads each in every form that people pass, and has the better messages.
    options:
      kubeready_container_host:
        description: The inventory name of the guest's hypervisor.
        type: raw
      kubeready_container_name:
        description: The guest's name there. By default, its inventory name.
        type: raw
