# The scene as run by particles 0.2.0, with its defaults filled in.
# To be resumed only with:
#   start 21d6652559c6e264 at step 0
#   --format vtp,csv
#   --frame-every 500
#   --stats-every 250
domain: {min: [-0.005, -0.005, -0.001], max: [0.005, 0.005, 0.01], periodic: []}
replicate: [1, 1, 1]
gravity: [0, 0, -100]
dt: 1.0e-05
seed: 1
contact: {model: hertz, clamp: false}
materials:
  "sand": {density: 2500, young: 10000000, poisson: 0.3, restitution: 0.5, tangential_damping: 0, friction: 0.5, rolling_friction: 0, rolling_damping: 0, surface_energy: 0}
pairs: []
# sand on sand: effective_young 5.49451e+06, effective_shear 1.13122e+06, restitution 0.5, tangential_damping 0, friction 0.5
walls:
  - name: "floor"
    material: "sand"
    plane: {point: [0, 0, 0], normal: [0, 0, 1]}
emitters:
  - name: "feed"
    material: "sand"
    radius: 0.0008
    count_rate: 300
    count: 5
    region: {box: {min: [-0.002, -0.002, 0.005], max: [0.002, 0.002, 0.008]}}
    velocity: [0, 0, -0.5]
    spin: [0, 0, 0]
    random_velocity: 0
particles:
  - name: "bed"
    material: "sand"
    radius: 0.001
    count: 6
    pattern: random
    fill: {box: {min: [-0.003, -0.003, 0], max: [0.003, 0.003, 0.003]}}
    velocity: [0, 0, 0]
    spin: [0, 0, 0]
    random_velocity: 0
    frozen: false
