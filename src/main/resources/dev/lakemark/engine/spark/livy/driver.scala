class LakemarkDriver(root: org.apache.spark.sql.SparkSession) {
  // Sent to a Livy session once. It must compile with Scala 2.12 and 2.13, on Spark 3.5 and 4.
  // Livy runs one piece of code at a time, so each SQL statement runs in its own thread.
  // Every call may arrive twice, since a request whose reply was lost is sent again.
  import java.util.Base64
  import javax.crypto.Cipher
  import org.apache.spark.sql.SparkSession
  import scala.util.Try

  private val json = new com.fasterxml.jackson.databind.ObjectMapper()
  private val context = root.sparkContext
  private val sessions = scala.collection.mutable.Map[Int, SparkSession]()
  private val latestJobs = scala.collection.mutable.Map[Int, Job]()
  private val keyPair = {
    val generator = java.security.KeyPairGenerator.getInstance("RSA")
    generator.initialize(2048)
    generator.generateKeyPair()
  }
  private val PageLength = 200000
  private val WaitMillis = 500L

  private class Job(val number: Int, session: SparkSession, pool: String, text: String, parseOnly: Boolean)
      extends Thread {
    val group = "lakemark-" + java.util.UUID.randomUUID()
    @volatile var outcome = ""
    // The interpreter's class loader looks up missing classes in the compiler, which is not
    // thread-safe and is already compiling the next call.
    setContextClassLoader(getClass.getClassLoader.getParent)

    override def run(): Unit = {
      val result = json.createObjectNode()
      context.setJobGroup(group, "lakemark", true)
      context.setLocalProperty("spark.scheduler.pool", pool)
      SparkSession.setActiveSession(session)
      val startNanos = System.nanoTime()
      try {
        if (parseOnly) {
          session.sessionState.sqlParser.parsePlan(text)
          outcome = serialize(result)
          return
        }
        val frame = session.sql(text)
        val collectedRows = frame.collect()
        result.put("nanos", System.nanoTime() - startNanos)
        if (collectedRows.length > 10000000) sys.error("The result exceeds the limit of 10,000,000 rows.")
        val columns = result.putArray("columns")
        frame.schema.foreach(f => columns.addObject().put("name", f.name).put("type", f.dataType.typeName))
        val rows = result.putArray("rows")
        collectedRows.foreach { row =>
          val values = rows.addArray()
          row.toSeq.foreach(value => if (value == null) values.addNull() else values.add(formatValue(value)))
        }
        outcome = serialize(result)
      } catch {
        case error: Throwable =>
          result.removeAll().put("nanos", System.nanoTime() - startNanos)
          val causes = result.putArray("causes")
          Iterator.iterate(error)(_.getCause).takeWhile(_ != null).take(20).foreach { cause =>
            causes.addObject().put("type", cause.getClass.getSimpleName).put("message", cause.getMessage)
          }
          outcome = serialize(result)
      }
    }
  }

  private def formatValue(value: Any): String = value match {
    case _: org.apache.spark.sql.Row | _: Iterable[_] | _: Array[Byte] => json.writeValueAsString(encode(value))
    case _ => toJavaTime(value).toString
  }

  // Reverses Spark's conversion to the Julian calendar and to the driver's time zone.
  private def toJavaTime(value: Any): Any = {
    import org.apache.spark.sql.catalyst.util.DateTimeUtils
    value match {
      case date: java.sql.Date => date.toLocalDate
      case time: java.sql.Timestamp => DateTimeUtils.microsToInstant(DateTimeUtils.fromJavaTimestamp(time))
      case _ => value
    }
  }

  // For ResultValues.decode.
  private def encode(value: Any): AnyRef = value match {
    case null => null
    case struct: org.apache.spark.sql.Row => encode(struct.toSeq)
    case map: scala.collection.Map[_, _] =>
      java.util.Collections.singletonMap("map", encode(map.toList.map(entry => List[Any](entry._1, entry._2))))
    case items: Iterable[_] => items.map(item => encode(item)).toArray[AnyRef]
    case bytes: Array[Byte] => "x" + bytes.map(byte => "%02x".format(byte)).mkString
    case _: java.lang.Boolean => "b" + value
    case _: java.lang.Float => "r" + value
    case _: java.lang.Double => "f" + value
    case _: java.lang.Number => "n" + value
    case _: java.sql.Date | _: java.sql.Timestamp => encode(toJavaTime(value))
    case instant: java.time.Instant => "t" + java.time.LocalDateTime.ofInstant(instant, java.time.ZoneOffset.UTC)
    case _: java.time.LocalDateTime => "t" + value
    case _: java.time.LocalDate => "d" + value
    case _: java.time.LocalTime => "c" + value
    case _ => "s" + value
  }

  private def serialize(value: AnyRef): String = {
    val bytes = new java.io.ByteArrayOutputStream()
    json.writeValue(new java.util.zip.GZIPOutputStream(bytes), value)
    Base64.getEncoder.encodeToString(bytes.toByteArray)
  }

  private def decodeText(parts: Seq[String]) = new String(Base64.getDecoder.decode(parts.mkString), "UTF-8")

  // The private key is in no statement and no output, so Livy's history does not expose the plaintext.
  private def decrypt(parts: Seq[String]): Array[Byte] = {
    val (wrappedKey, payload) = Base64.getDecoder.decode(parts.mkString).splitAt(256)
    val keyCipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-256AndMGF1Padding")
    keyCipher.init(Cipher.UNWRAP_MODE, keyPair.getPrivate)
    val dataCipher = Cipher.getInstance("AES/GCM/NoPadding")
    val nonce = new javax.crypto.spec.GCMParameterSpec(128, payload.take(12))
    dataCipher.init(Cipher.DECRYPT_MODE, keyCipher.unwrap(wrappedKey, "AES", Cipher.SECRET_KEY), nonce)
    dataCipher.doFinal(payload.drop(12))
  }

  private def reply(length: Int, page: String): Unit = println("lakemark:" + length + ":" + page + ":")

  def getProperties(): Unit = {
    val properties = json.createObjectNode()
    properties.put("version.spark", root.version)
    properties.put("version.scala", scala.util.Properties.versionNumberString)
    properties.put("version.java", System.getProperty("java.version"))
    properties.put("parallelism", context.defaultParallelism.toString)
    root.conf.getAll.foreach { case (key, value) =>
      if (key.matches("spark\\.((driver|executor)\\.(cores|memory|instances)|(dynamicAllocation|native)\\.enabled)")) {
        properties.put(key, value)
      }
    }
    val serialized = serialize(properties)
    reply(serialized.length, serialized)
  }

  def getPublicKey(): Unit = {
    val text = Base64.getEncoder.encodeToString(keyPair.getPublic.getEncoded)
    reply(text.length, text)
  }

  def open(id: Int, settings: String*): Unit = {
    val session = root.newSession()
    // A service may have changed the root session's settings after startup. Static keys cannot be set.
    root.conf.getAll.foreach { case (key, value) => Try(session.conf.set(key, value)) }
    val pairs = json.readTree(decrypt(settings))
    val names = pairs.fieldNames()
    while (names.hasNext) {
      val key = names.next()
      session.conf.set(key, pairs.get(key).asText)
    }
    sessions(id) = session
    reply(0, "")
  }

  def start(id: Int, number: Int, text: String*): Unit = startJob(id, number, text, parseOnly = false)

  def parse(id: Int, number: Int, text: String*): Unit = startJob(id, number, text, parseOnly = true)

  private def startJob(id: Int, number: Int, text: Seq[String], parseOnly: Boolean): Unit = {
    if (latestJobs.get(id).forall(_.number < number)) {
      latestJobs(id) = new Job(number, sessions(id), "lakemark-" + id, decodeText(text), parseOnly)
      latestJobs(id).setDaemon(true)
      latestJobs(id).start()
    }
    read(id, 0)
  }

  def read(id: Int, from: Int): Unit = {
    latestJobs(id).join(WaitMillis)
    val outcome = latestJobs(id).outcome
    reply(outcome.length, outcome.slice(from, from + PageLength))
  }

  def cancel(id: Int): Unit = {
    // Spark 3.5 cancels only the jobs that have started, and a statement may be between two jobs.
    for (_ <- 1 to 20 if latestJobs(id).isAlive) {
      context.cancelJobGroup(latestJobs(id).group)
      latestJobs(id).join(25)
    }
    read(id, 0)
  }

  def countRunning(): Unit = {
    val taskCount = context.statusTracker.getExecutorInfos.map(_.numRunningTasks).sum
    val text = (latestJobs.values.count(_.isAlive) + taskCount).toString
    reply(text.length, text)
  }

  def closeSessions(): Unit = {
    latestJobs.values.foreach(job => context.cancelJobGroup(job.group))
    latestJobs.clear()
    sessions.clear()
    root.catalog.clearCache()
    // By reflection, because the cluster may not have Delta.
    Try(Class.forName("org.apache.spark.sql.delta.DeltaLog").getMethod("clearCache").invoke(null))
    reply(0, "")
  }
}
val lakemark = new LakemarkDriver(spark)
