# Every parameter, at its default. Pass a copy to `tutee run --params` or as `params_file:=`.

# The launch argument `robot` sets this on every node that needs the robot's profile.
# /**:
#   ros__parameters:
#     robot: panda
#
# Each world sets these for itself. Give every node that takes one the same value.
#     vocabulary: tabletop  # A name in vocabularies/, or such a file.
#     domain: home          # For a world without physics: a name in domains/, or such a file.
#
# Dialogue, decision and executor read the rules. Set these under /**, so that they agree.
#     hazards: household    # The default rules: household, none, or a file like hazards.yaml.
#     threshold: 0.0        # Above 0, the camera's fit at which a word is true. It is then never unsure.
#
# For two machines. docs/reference/machines.md says more.
#     link_timeout: 1.0     # Dialogue, decision and executor: seconds without the workstation that halt the arm.
#     remote: false         # Perception and the parser: true on the workstation, which `machine` sees to.

/**/intake:
  ros__parameters:
    max_length: 1000  # Characters in a line. A longer one is refused.
    audio: ""  # microphone, microphone:NAME or a topic. docs/reference/speech.md describes these six.
    audio_format: S16LE 16000 1
    speech_model: openai/whisper-base
    hri_voices: ""  # /humans/voices takes lines from a ROS4HRI recogniser.
    wake_word: ""
    voice: ""  # espeak-ng, or a Piper voice's name or file.

/**/parser:
  ros__parameters:
    llm_model: ""  # Empty for TUTEE_LLM_MODEL. With neither, no language model is used.
    llm_url: ""  # Empty for OPENAI_BASE_URL, or else OpenAI's. A key goes in OPENAI_API_KEY.
    llm_timeout: 30.0  # Seconds for one question, retries included.
    llm_context: 4096  # Tokens that the server holds. Prompts are made to fit.
    llm_first: false  # Ask the model before the grammar.

/**/dialogue:
  ros__parameters:
    question_timeout: 120.0  # Seconds of wall time after which an open question lapses.
    # confirm: true  # Read back an undo, or a step that was guessed at, before moving. Not in a simulator.
    wait_timeout: 120.0  # Seconds for which a step may wait for its condition.
    # long_plan: 20  # A command that takes more actions has to be confirmed. In a house, 60.
    anticipate: false  # Act on its own ideas. What the user last said about that outranks this.
    veto_time: 5.0  # Seconds that it waits for a "no" to such an idea.
    llm_model: ""  # As for the parser. With a model, anticipation asks it.
    llm_url: ""
    llm_timeout: 30.0
    llm_context: 4096

/**/perception:
  ros__parameters:
    model: google/siglip-base-patch16-224  # A SigLIP or CLIP model, by hub name or folder.
    crop_size: 160  # Pixels that the model sees of each object: a multiple of 16.
    int8: true  # On a CPU, run that model in 8 bits.
    detector: auto  # auto, none, or a model. docs/reference/vision-models.md lists the kinds.
    masks: auto  # The same for SAM. Auto is Grounded-SAM on a GPU, and neither on a CPU.
    camera_timeout: 5.0  # Seconds of robot time to wait for a frame.
    # silence: 1.0       # Seconds without a picture that halt the arm. In Tutee's simulators, 10.

/**/decision:
  ros__parameters:
    attempts: 4  # Misses, drops and surprises that it puts up with for one goal.
    planning_timeout: 20.0
    wait_timeout: 120.0  # How long a task's wait steps may take in all.

/**/executor:
  ros__parameters:
    dry_run: false  # Tell the plan, and send nothing to the robot.
    # These are for a real arm. In Tutee's simulators they are 1.0, false and 10.
    # speed: 0.25    # The share of the profile's speed.
    # confirm: true  # Ask before the first motion.
    # silence: 1.0   # Seconds without joint states, or a node's heartbeat, that halt the arm.

/**/memory:
  ros__parameters:
    home: ""  # Empty for ~/.local/share/tutee.

/**/watchdog:
  ros__parameters:
    brakes: true  # Cancel the robot's goals, and stop its base, when the executor has gone.
    # silence: 1.0  # Seconds without the executor's heartbeat that count as that. In Tutee's simulators, 10.

/**/console:
  ros__parameters:
    console_host: 127.0.0.1  # Any but a loopback address needs a token. See docs/console.md.
    console_port: 8420  # If it is taken, the next free one. 0 for any.

/**/recorder:
  ros__parameters:
    bag: ""  # The node runs only with `--bag` or `bag:=`, which set this.
    picture_rate: 2.0  # The most pictures a second that it keeps of each topic.

/**/compressor:
  ros__parameters:
    rate: 10.0  # The most pictures a second that it sends to a workstation.

/**/so101:
  ros__parameters:
    port: /dev/ttyACM0
    calibration: ""  # LeRobot's file. Empty for what the servos hold.
    offsets: [0.0, 0.0, 0.0, 0.0, 0.0]  # Radians added to each arm joint's reading.
    torque: 0.7  # The share of their full torque that the arm's servos may use.
    gripper_torque: 0.25  # At most 0.5, or it burns out.
    limp: false  # Only report the joints, so that the arm can be moved by hand.
    patience: 0.2  # Seconds for which a servo is asked again before it counts as silent.
    # silence: 1.0  # Seconds without the executor's heartbeat that halt the arm.

/**/simulator:
  ros__parameters:
    scene: ""  # Empty for scenes/blocks.yaml.
    fast: false
    record: ""
    camera_rate: 30.0  # Frames a second while the arm is still.
    # window: false    # Unset, a window opens when there is a screen.

/**/gazebo:
  ros__parameters:
    scene: ""
    sdf: ""  # A world of your own, in place of the table and the scene.
    fast: false
    # window: false

/**/apartment:
  ros__parameters:
    scene: ""  # Empty for homes/apartment.yaml.
    fast: false

/**/alfworld:
  ros__parameters:
    scene: ""  # A game.tw-pddl file.
    fast: false

/**/overcooked:
  ros__parameters:
    scene: ""  # A layout's name or file. Empty for soup_coordination.
    fast: false
