<!-- USPTO's weekly grants of 1976 to 2001. A publication or application number ends in a check digit. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re">
  <xsl:import href="shared/uspto.xsl"/>

  <xsl:template match="/aps">
    <xsl:variable name="design" select="starts-with(PATN/WKU, 'D')"/>
    <xsl:variable name="claims" select="(CLMS | DCLM)/*[not(self::STM or self::NUM)]"/>
    <page>
      <patent>
        <!-- Nothing marks a document's end, but its claims come last. -->
        <xsl:variable name="last" select="string($claims[last()])"/>
        <xsl:if test="(BSUM or DETD) and not($claims) or CLMS/NUM and count(CLMS/NUM) &lt; PATN/NCL
                      and not(re:test($last, '[.#]$'))">
          <broken>it is cut short before the end of its claims</broken>
        </xsl:if>
        <xsl:if test="PATN[2] or PATN/WKU[2] or */WKU[not(parent::PATN)] or string-length(PATN/WKU) != 9">
          <broken>it does not have one number (WKU) of nine characters</broken>
        </xsl:if>
        <number><xsl:value-of select="substring(PATN/WKU, 1, 8)"/></number>
        <title><xsl:value-of select="PATN/TTL"/></title>
        <xsl:for-each select="ABST/*"><abstract><xsl:value-of select="."/></abstract></xsl:for-each>
        <xsl:for-each select="$claims"><claims><xsl:value-of select="."/></claims></xsl:for-each>
        <xsl:for-each select="(GOVT | PARN | BSUM | DRWD | DETD)[$descriptions]/*">
          <description><xsl:value-of select="."/></description>
        </xsl:for-each>

        <published><xsl:value-of select="PATN/ISD"/></published>
        <filed><xsl:value-of select="PATN/APD"/></filed>
        <xsl:if test="PATN/SRC and PATN/APN">
          <application>
            <xsl:value-of select="p:us-application(concat(PATN/SRC, '/', substring(PATN/APN, 1, 6)))"/>
          </application>
        </xsl:if>
        <!-- PD3 is the PCT filing date. -->
        <xsl:for-each select="(PATN | PRIR | RLAP | REIS)/APD | PCTA/PD3">
          <priority><xsl:value-of select="."/></priority>
        </xsl:for-each>
        <priority-application><xsl:value-of select="PCTA/PCN"/></priority-application>
        <xsl:for-each select="PRIR">
          <priority-application><xsl:value-of select="p:number(p:office(CNT), APN)"/></priority-application>
        </xsl:for-each>
        <xsl:for-each select="RLAP | REIS">
          <priority-application>
            <xsl:value-of select="p:us-parent(APN, substring(APD, 1, 4), $design)"/>
          </priority-application>
        </xsl:for-each>

        <xsl:for-each select="INVT/NAM"><inventor><xsl:value-of select="p:person(.)"/></inventor></xsl:for-each>
        <xsl:for-each select="ASSG/NAM"><assignee><xsl:value-of select="p:person(.)"/></assignee></xsl:for-each>
        <xsl:apply-templates select="CLAS[not($design)]/ICL" mode="ipc"/>
        <xsl:for-each select="UREF/PNO"><cited><xsl:value-of select="."/></cited></xsl:for-each>
        <xsl:for-each select="FREF"><cited><xsl:value-of select="p:number(p:office(CNT), PNO)"/></cited></xsl:for-each>
      </patent>
    </page>
  </xsl:template>

  <!-- JPX is JP. The first years use the two-letter codes of their day. -->
  <func:function name="p:office">
    <xsl:param name="code"/>
    <xsl:variable name="today"
        select="substring-after(' DT=DE JA=JP OE=AT SF=FI SW=SE UK=GB', concat(' ', $code, '='))"/>
    <func:result select="substring(concat($today, $code), 1, 2)"/>
  </func:function>
</xsl:stylesheet>
