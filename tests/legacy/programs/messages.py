import tensorflow as tf

summary = tf.Summary(value=[tf.Summary.Value(tag="listed", simple_value=0.5)])
summary.value.add(tag="added", simple_value=1.5)
summary.value.add(tag="image", image=tf.Summary.Image(height=1, width=2, encoded_image_string=b"i"))
summary.value.add(tag="audio", audio=tf.Summary.Audio(sample_rate=8, encoded_audio_string=b"a"))
summary.value.add(tag="histogram", histo=tf.HistogramProto(num=3, bucket_limit=[1], bucket=[3]))
summary.value.add(tag="named", simple_value=2, metadata=tf.SummaryMetadata(display_name="Name"))
parsed = tf.summary.Summary()
parsed.ParseFromString(summary.SerializeToString())

assert tf.__version__ == tf.VERSION
assert tf.summary.Event is tf.Event and tf.summary.SessionLog is tf.SessionLog
assert tf.summary.SummaryDescription(type_hint="x").type_hint == "x"
tagged = tf.summary.TaggedRunMetadata(tag="t", run_metadata=tf.RunMetadata().SerializeToString())

writer = tf.summary.FileWriter("messages")
writer.add_event(tf.Event(wall_time=1, step=4, summary=parsed))
writer.add_event(tf.Event(wall_time=2, step=5, session_log=tf.SessionLog(msg="note")))
writer.add_event(tf.Event(wall_time=3, step=6, tagged_run_metadata=tagged))
writer.close()
