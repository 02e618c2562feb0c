# Weightless beads in a periodic cube lose their energy in collisions.
domain: {min: [0, 0, 0], max: [0.175, 0.175, 0.175], periodic: [x, y, z]}
gravity: [0, 0, 0]
dt: auto
contact: {model: hertz}

materials:
  bead: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.9, friction: 0}

particles:
  - name: beads
    material: bead
    count: 4000
    diameter: 0.005
    random_velocity: 0.5 # m/s, the standard deviation of each component
    fill: {box: {min: [0, 0, 0], max: [0.175, 0.175, 0.175]}}
