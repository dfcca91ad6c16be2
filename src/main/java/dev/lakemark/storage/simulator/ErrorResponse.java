package dev.lakemark.storage.simulator;

import com.google.common.xml.XmlEscapers;
import org.gaul.shaded.org.eclipse.jetty.http.HttpHeader;
import org.gaul.shaded.org.eclipse.jetty.io.Content;
import org.gaul.shaded.org.eclipse.jetty.server.Response;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;

/** An error response in S3's XML format. */
record ErrorResponse(int status, String code, String message) {
  static final ErrorResponse ACCESS_DENIED =
      new ErrorResponse(403, "AccessDenied", "Access Denied");
  static final ErrorResponse SLOW_DOWN =
      new ErrorResponse(503, "SlowDown", "Please reduce your request rate.");
  static final ErrorResponse INTERNAL_ERROR =
      createInternalError("We encountered an internal error. Please try again.");

  static ErrorResponse createInternalError(String message) {
    return new ErrorResponse(500, "InternalError", message);
  }

  void send(Response response, Callback callback) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/xml");
    String body =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Error><Code>%s</Code><Message>%s</Message></Error>"
            .formatted(code, XmlEscapers.xmlContentEscaper().escape(message));
    Content.Sink.write(response, true, body, callback);
  }
}
